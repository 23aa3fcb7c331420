"""What each kind of reply says, and in what order, as styled text that a platform renders."""
