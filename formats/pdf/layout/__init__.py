"""What a page means: glyphs into lines, paragraphs and passages."""
