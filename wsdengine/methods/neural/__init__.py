"""The encoders that read a word in its context, and the senses' vectors that they match."""
