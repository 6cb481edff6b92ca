"""What a reply can do. A move adds its lines to the draft, and says whether it has answered the message."""
