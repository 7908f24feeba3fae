"""What a user's program runs in: `import paddle`, wheels, interrupts and tracebacks."""
