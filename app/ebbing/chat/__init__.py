"""One turn of a chat: recall, prompt, stream, observe. And reflection on the days gone by."""
