"""ebbing's memory and chats as services for Google's Agent Development Kit. Needs `ebbing[adk]`."""
