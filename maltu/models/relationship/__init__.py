"""What the other party is to a writer, and the writer's gender and age."""

from maltu.models.relationship.reader import RelationshipReader, RelationshipState

__all__ = ["RelationshipReader", "RelationshipState"]
