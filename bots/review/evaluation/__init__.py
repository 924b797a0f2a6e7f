"""What each choice in a finished match was worth, going by what its seat knew then. It needs no Django."""
