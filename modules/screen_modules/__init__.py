"""The five parts of SCREEN, their messages and their networks. Nothing here opens a socket or prints."""
