"""The images that come with a task."""

from weighin.core.chat import Attachment
from weighin.core.task import Task


def images_of(task: Task) -> tuple[Attachment, ...]:
    """Those of the question and its chat, in order, to show with it to whoever judges an answer."""
    return tuple(image for message in task.messages for image in message.images)


def has_images(task: Task) -> bool:
    """Whether it takes a member that sees to answer it. The briefing's examples count too."""
    return any(message.images for message in (*task.briefing, *task.messages))
