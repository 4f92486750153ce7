"""Glossaries and translation memories as files: CSV, TSV, XLSX, TBX and TMX."""
