"""From files to paragraphs and tokens with offsets."""
