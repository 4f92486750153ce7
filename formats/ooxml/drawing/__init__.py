"""DrawingML, which all Office files share: shapes, charts and SmartArt."""
