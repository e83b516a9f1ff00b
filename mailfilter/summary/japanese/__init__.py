"""Japanese: morphemes, bunsetsu, and sentences as dependency trees."""
