"""What is kept: the ledger of lessons, the history of deliveries, and the models' snapshots."""
