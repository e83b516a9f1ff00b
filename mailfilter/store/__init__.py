"""The database: the ledger of lessons, and the history of deliveries."""
