"""The reader for WhatsApp's text export."""
