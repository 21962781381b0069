"""Who is who: the household's people, their PINs and the assistants that act for them."""
