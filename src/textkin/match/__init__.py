"""Two people learn how alike they are: bytes in, bytes out."""
