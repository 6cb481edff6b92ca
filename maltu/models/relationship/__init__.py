"""What the other party is to a writer, and the writer's gender and age."""

from maltu.models.relationship.reader import Inference, RelationshipReader, RelationshipState

__all__ = ["Inference", "RelationshipReader", "RelationshipState"]
