"""What is on disk: memories in LanceDB, chats in SQLite, and one lock over both."""
