"""What lets other programs use streamspec unmodified: the proxy, and the servers' plug-ins."""
