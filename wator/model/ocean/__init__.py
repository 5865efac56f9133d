"""The ocean: its contents, how it steps, one turn at a time, its odds, and its tables."""
