"""The one reader and writer of CSV, FITS, VOTable, ECSV and Parquet tables."""
