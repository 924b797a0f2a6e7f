"""Code that runs inside the Python runner. It helps the bot's author; WebAssembly does the confining."""
