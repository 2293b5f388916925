"""From files to documents, and from their blocks to tokens with offsets."""
