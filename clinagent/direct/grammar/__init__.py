"""The words that searches are read by, as tables. `direct.reading` applies them.

A pattern is a regular expression that matches whole words in any case, and in which a space also
stands for a hyphen. Rows are tried from the top, and each takes its words out of the question, so
a longer phrase goes above a shorter one.
"""
