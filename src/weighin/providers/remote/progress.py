"""Where one remote task stands, from the events that have come."""

from collections.abc import Callable

from a2a.types import Artifact, Message, Role, StreamResponse, Task, TaskState, TaskStatus

from weighin.core import CallError, Usage
from weighin.providers.base import DeclinedError, RefusedError
from weighin.providers.remote.parts import as_text

_RUNNING = (TaskState.TASK_STATE_UNSPECIFIED, TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)
_WAITING = (TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_AUTH_REQUIRED)


class Progress:
    """Only chunks that are appended to the first artifact go to `on_text` early: any other may be a draft."""

    def __init__(self, on_text: Callable[[str], object] | None) -> None:
        self.task_id = ""
        self.state = TaskState.TASK_STATE_UNSPECIFIED
        self._on_text = on_text
        self._artifacts: dict[str, list[str]] = {}
        self._said = ""  # in its latest message
        self._shown: list[str] = []
        self._is_rewritten = False

    @property
    def is_running(self) -> bool:
        return self.state in _RUNNING

    @property
    def is_open(self) -> bool:
        """Whether there is a task that we should cancel if we leave."""
        return bool(self.task_id) and self.state in (*_RUNNING, *_WAITING)

    def hear(self, event: StreamResponse) -> None:
        if event.HasField("task"):
            self.see(event.task)
        elif event.HasField("message"):
            self._said, self.state = as_text(event.message.parts), TaskState.TASK_STATE_COMPLETED
        elif event.HasField("status_update"):
            self.task_id = self.task_id or event.status_update.task_id
            self._note_status(event.status_update.status)
        elif event.HasField("artifact_update"):
            self.task_id = self.task_id or event.artifact_update.task_id
            self._note_artifact(event.artifact_update.artifact, event.artifact_update.append)

    def see(self, task: Task) -> None:
        self.task_id = self.task_id or task.id
        if task.artifacts:
            self._artifacts = {each.artifact_id: [as_text(each.parts)] for each in task.artifacts}
            self._is_rewritten = bool(self._shown)
        for message in task.history:
            self._note_message(message)
        self._note_status(task.status)

    def finish(self) -> str:
        """The reply's text, of which `on_text` is given the rest. CallError if the task brought none."""
        said = f": {self._said}" if self._said else ""
        match self.state:
            case TaskState.TASK_STATE_REJECTED:
                raise RefusedError(f"it rejected the task{said}", usage=Usage(1, cost=None), words=self._said)
            case TaskState.TASK_STATE_INPUT_REQUIRED:
                raise DeclinedError(f"it asked for more input, which a team cannot give{said}")
            case TaskState.TASK_STATE_AUTH_REQUIRED:
                raise CallError(f"it asked for credentials; name a key in api_key_env{said}", status=401)
            case TaskState.TASK_STATE_CANCELED:
                raise CallError(f"its task was cancelled{said}")
            case state if state != TaskState.TASK_STATE_COMPLETED:
                raise CallError(f"its task failed{said}")
        text = "\n\n".join(filter(None, map("".join, self._artifacts.values()))) or self._said
        if not text.strip():
            raise CallError("its reply holds no text or data; files that it links to are never fetched")
        if not self._shown:
            return text.strip("\n")
        if not text.startswith(shown := "".join(self._shown)):
            raise CallError("it replaced the text that it had already streamed")
        self._show([text[len(shown) :]])
        return text

    def _note_status(self, status: TaskStatus) -> None:
        self.state = status.state
        self._note_message(status.message)

    def _note_message(self, message: Message) -> None:
        if message.role != Role.ROLE_USER:
            self._said = as_text(message.parts) or self._said

    def _note_artifact(self, artifact: Artifact, append: bool) -> None:
        is_first = artifact.artifact_id == next(iter(self._artifacts), artifact.artifact_id)
        if not append:
            self._artifacts[artifact.artifact_id] = []
            self._is_rewritten |= is_first and bool(self._shown)
        chunks = self._artifacts.setdefault(artifact.artifact_id, [])
        chunks.append(as_text(artifact.parts))
        if append and is_first and not self._is_rewritten:
            self._show(chunks[len(self._shown) :])

    def _show(self, chunks: list[str]) -> None:
        if self._on_text:
            self._shown += chunks
            self._on_text("".join(chunks))
