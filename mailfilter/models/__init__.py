"""The learners, and the mapped arrays that hold what they learned."""
