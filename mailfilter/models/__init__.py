"""The learners, and the arrays that hold what they learned."""
