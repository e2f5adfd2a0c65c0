"""Every network, written once in PyTorch. Training calls these modules, and inference runs their exports.

A network that reads words takes two tensors, whose first axes are streams and words:

- `words` has a row for each new word. Rows of zeros pad a stream that is shorter than the others.
- `past` has the rows that the network gave for the words before. It begins with at least one row of zeros, which
  stands for everything before the stream's first word.

It returns first a row for each new word, with all that it must remember of that word, and then its scores.

After a change here, run `python -m screen.networks` to export the graphs again.
"""
