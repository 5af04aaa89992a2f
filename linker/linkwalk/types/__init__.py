"""What every part shares: documents, options, results, errors and limits."""
