"""Japanese text: cleaning, sentences, the matching copy and words."""
