// Open transactions that carry a tag: running requests, or loaders that hold a lock.
SHOW TRANSACTIONS YIELD transactionId, metaData, database
WHERE metaData[$tag] = $value AND database = $database
RETURN transactionId
