"""What only training needs: word vectors, examples, the loss and the loop."""
