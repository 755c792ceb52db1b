"""Every rule and word list that is about English."""
