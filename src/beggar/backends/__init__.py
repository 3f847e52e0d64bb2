"""What plays a task's games: the CPU or a GPU. `base.Processor` says what each must do."""

from beggar.arguments import get_choice
from beggar.backends.base import Processor
from beggar.backends.cpu import Cpu
from beggar.backends.cuda import Cuda
from beggar.backends.webgpu import WebGpu
from beggar.quest import Quest

PROCESSORS: dict[str, Processor] = {each.name: each for each in (Cpu(), Cuda(), WebGpu())}


def get_backend_name(name: object) -> str:
    return get_choice(name, PROCESSORS, "no back end called")


def processor_for(quest: Quest) -> Processor:
    return PROCESSORS[quest.backend]
