"""Import and export, a file per format.

files finds the text in a file or zip → reading picks the format, whose module gives items →
survey checks them all → importing stores them → ledger lists the import, and undoes it.
"""
