"""What the kernel holds a child to: resource limits, readable directories and system calls."""

import ctypes
import errno
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import nono_py

from clinagent.analysis.sandbox.run import MEMORY_BYTES

PR_SET_PDEATHSIG = 1
OPEN_FILES = 32

# Enough to compute and to use descriptors already held. Every call not listed fails.
COMPUTING = """
    brk mmap mremap munmap mprotect madvise futex sched_yield sched_getaffinity getrandom
    read readv pread64 write writev lseek close fstat getpid gettid exit exit_group
    clock_gettime clock_getres gettimeofday clock_nanosleep nanosleep restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn
"""
# What `import` needs besides opening files. aarch64 has no `stat` or `lstat`.
IMPORTING = "getdents64 newfstatat statx stat lstat getcwd"


class Confinement:
    """Prepared once in the warm process, and applied for good in each child."""

    def __init__(self, readable: list[Path]) -> None:
        self._readable = readable
        self._parent = os.getpid()
        # seccomp cannot tell one path from another, so without Landlock no file may be opened.
        self.allows_reading = nono_py.is_supported()
        if sys.platform == "linux":
            import seccompy

            # Its first call looks for libc by starting a program, which a child cannot do.
            with suppress(OSError):
                seccompy.action_supported(seccompy.Action.ERRNO)

    def apply(self) -> None:
        """Confine this process, or raise."""
        _limit_resources()
        if sys.platform == "linux":
            self._die_with_parent()
            if self.allows_reading:
                nono_py.apply_landlock(self._capabilities())
            self._filter_system_calls()
        else:
            capabilities = self._capabilities()
            capabilities.block_network()
            for operation in ("process-fork", "process-exec*", "signal"):
                capabilities.platform_rule(f"(deny {operation})")
            nono_py.apply(capabilities)
        _check_refusals()

    def _capabilities(self) -> nono_py.CapabilitySet:
        capabilities = nono_py.CapabilitySet()
        for directory in self._readable:
            capabilities.allow_path(str(directory), nono_py.AccessMode.READ)
        return capabilities

    def _die_with_parent(self) -> None:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() != self._parent:
            os._exit(1)

    def _filter_system_calls(self) -> None:
        from seccompy import Action, ArgCmp, CmpOp, Filter

        calls = Filter(default=Action.ERRNO | errno.EPERM)
        for name in COMPUTING.split():
            calls.allow(name)
        if self.allows_reading:
            for name in IMPORTING.split():
                with suppress(ValueError):
                    calls.allow(name)
            # Early versions of Landlock let a read-only open truncate the file.
            changing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
            calls.allow("openat", args=[ArgCmp(2, CmpOp.MASKED_EQ, 0, mask=changing)])
        calls.load()


def _limit_resources() -> None:
    limits = {
        resource.RLIMIT_AS: _address_space() + MEMORY_BYTES,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_NPROC: 0,
    }
    for kind, limit in limits.items():
        _, ceiling = resource.getrlimit(kind)
        if ceiling != resource.RLIM_INFINITY:
            limit = min(limit, ceiling)
        resource.setrlimit(kind, (limit, limit))


def _address_space() -> int:
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    return int(subprocess.check_output(["/bin/ps", "-o", "vsz=", "-p", str(os.getpid())])) * 1024


def _check_refusals() -> None:
    """Some emulators accept the rules and enforce none, so try something that they forbid."""
    with suppress(PermissionError):
        os.close(os.open(sys.executable, os.O_RDONLY))
        raise RuntimeError("the kernel accepted the rules but does not enforce them")
