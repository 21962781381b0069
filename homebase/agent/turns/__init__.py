"""One turn of a conversation, and each kind of turn that is not a new request."""
