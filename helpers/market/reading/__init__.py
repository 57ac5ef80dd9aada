"""Price files as people save them: the text, its layout, its times and its numbers."""
