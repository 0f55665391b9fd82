"""The Python functions behind the commands. `satscope` exports each of them."""
