"""What one process may use."""

import os
import struct
from contextlib import suppress
from typing import NamedTuple


class Limits(NamedTuple):
    cpu_seconds: int = 3  # processor time, so that a busy machine changes no grade
    idle_seconds: float = 5  # asleep or blocked, using none
    wall_seconds: float = 60
    memory_bytes: int = 512 << 20
    file_bytes: int = 16 << 20


# The only system calls allowed. None starts a process or thread, signals or inspects one, opens a network
# socket or raises a limit. (A limit on processes would not do: the kernel exempts root from it.)
# Each is name:number on x86-64, then :number on ARM64 if it exists there.
_CALLS = """
    read:0:63 write:1:64 pread64:17:67 pwrite64:18:68 readv:19:65 writev:20:66 lseek:8:62 close:3:57
    open:2 openat:257:56 dup:32:23 dup2:33 dup3:292:24 fcntl:72:25 ioctl:16:29 ftruncate:77:46 fsync:74:82
    stat:4 fstat:5:80 lstat:6 newfstatat:262:79 statx:332:291 access:21 faccessat:269:48 getdents64:217:61
    getcwd:79:17 chdir:80:49 mkdir:83 mkdirat:258:34 rmdir:84 unlink:87 unlinkat:263:35 rename:82
    renameat:264:38 readlink:89 readlinkat:267:78
    mmap:9:222 mprotect:10:226 munmap:11:215 mremap:25:216 madvise:28:233 brk:12:214
    rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139 restart_syscall:219:128 setitimer:38:103
    clock_gettime:228:113 clock_getres:229:114 gettimeofday:96:169 nanosleep:35:101 clock_nanosleep:230:115
    futex:202:98 sched_yield:24:124 poll:7 ppoll:271:73 select:23 pselect6:270:72 getrandom:318:278
    epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232 epoll_pwait:281:22
    socketpair:53:199 getsockname:51:204 sendto:44:206 recvfrom:45:207
    getpid:39:172 gettid:186:178 getuid:102:174 geteuid:107:175 getgid:104:176 getegid:108:177 uname:63:160
    exit:60:93 exit_group:231:94
"""
_MACHINES = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}  # column above, and AUDIT_ARCH
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050001  # the latter fails with EPERM
_SET_NO_NEW_PRIVS, _SET_SECCOMP, _FILTER_MODE = 38, 22, 2


class CallFilter:
    """A seccomp filter, built once and installed in each forked process."""

    def __init__(self) -> None:
        import ctypes

        machine = os.uname().machine
        if machine not in _MACHINES:
            raise OSError(f"no system call filter for {machine} processors")
        column, architecture = _MACHINES[machine]
        rows = [call.split(":") for call in _CALLS.split()]
        numbers = [int(row[column]) for row in rows if column < len(row)]
        program = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 0, len(numbers) + 1, architecture), (_LOAD, 0, 0, 0)]
        program += [(_JUMP_IF_EQUAL, len(numbers) - i, 0, number) for i, number in enumerate(numbers)]
        program += [(_RETURN, 0, 0, _REFUSE), (_RETURN, 0, 0, _ALLOW)]
        self._code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
        self._header = ctypes.create_string_buffer(
            struct.pack("HP", len(program), ctypes.addressof(self._code))
        )
        self._address = ctypes.addressof(self._header)
        self._prctl = ctypes.CDLL(None).prctl
        self._prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def install(self) -> None:
        if self._prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or self._prctl(
            _SET_SECCOMP, _FILTER_MODE, self._address, 0, 0
        ):
            raise OSError("the kernel refused the system call filter")


def restrict(limits: Limits, call_filter: CallFilter | None) -> None:
    """Put this process under the limits, for good."""
    import resource

    for kind, most in (
        (resource.RLIMIT_CPU, limits.cpu_seconds),
        (resource.RLIMIT_AS, limits.memory_bytes),
        (resource.RLIMIT_FSIZE, limits.file_bytes),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # it is lower already, or macOS does not have it
            resource.setrlimit(kind, (most, most))
    if call_filter:
        call_filter.install()
