"""Japanese text: cleaning, sentences, words, and the forms in which texts are compared."""
