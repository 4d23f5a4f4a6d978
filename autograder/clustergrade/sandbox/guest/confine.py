"""A forked process gives up everything but computing: Landlock, seccomp and rlimits (Linux)."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import struct
import sys
import sysconfig
import termios
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

MB = 2**20
MAX_FILE = 32 * MB
MAX_OPEN_FILES = 64
MAX_THREADS = 200

_libc = ctypes.CDLL(None, use_errno=True)
# Landlock's system calls, whose numbers are the same on every architecture, and its rights.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_RULE_PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_ALL_OF_ABI_1 = (1 << 13) - 1
_READ = _READ_FILE | _READ_DIR
_SCRATCH = _READ | _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE
_PR_SET_PDEATHSIG, _PR_SET_NO_NEW_PRIVS = 1, 38
_CLONE_THREAD = 0x10000
_CAPABILITY_VERSION_3 = 0x20080522
_SOCKET_TYPE_MASK = 0xF

_READABLE_SYSTEM_PATHS = """/usr/lib /usr/lib64 /lib /lib64 /usr/share/fonts /usr/share/zoneinfo
    /etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us"""
_HARMLESS_SYSCALLS = """read readv pread64 write writev pwrite64 close lseek dup dup2 dup3 pipe pipe2 fsync
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate umask
    mmap munmap mremap mprotect madvise mbind brk futex set_robust_list rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall pause
    alarm setitimer getitimer poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait eventfd2 sendto recvfrom getsockname getsockopt
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo getcpu
    sched_yield sched_getaffinity exit exit_group"""


def _checked(result: int) -> int:
    """Return the result of a C call, or raise its error."""
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _is_secret(path: Path, secrets: list[Path]) -> bool:
    return path in secrets or path.name.startswith("clustergrade")


def _without_secrets(path: Path, secrets: list[Path], roots: list[Path]) -> Iterator[Path]:
    """Yield paths that together cover `path`, except for the secrets in it.

    Landlock can only grant access, so a folder that holds a secret is granted entry by entry.
    """
    if not any(path in inner.parents for inner in secrets):
        yield path
        return
    for entry in path.iterdir():
        target = entry.resolve()
        escapes = entry.is_symlink() and any(
            target.is_relative_to(secret) or secret.is_relative_to(target) for secret in secrets
        )
        if not (_is_secret(entry, secrets) or escapes or entry in roots):
            yield from _without_secrets(entry, secrets, roots)


def _installed_copies(roots: list[Path]) -> list[Path]:
    """Find this package in the readable folders, since each copy holds the model answers.

    It may also be installed for the Python that this environment was made from.
    """
    patterns = ("clustergrade*", "*-packages/clustergrade*", "python*/*-packages/clustergrade*")
    copies: list[Path] = []
    for root in roots:
        if root.is_dir():
            for pattern in patterns:
                copies += root.glob(pattern)
    return copies


def _drop_capabilities() -> None:
    """Give up root's privileges, if this process has any."""
    header = struct.pack("Ii", _CAPABILITY_VERSION_3, 0)
    no_capabilities = bytes(24)
    _checked(_libc.capset(header, no_capabilities))


class Confinement:
    """The rules for a student's process. They are prepared in the warm parent and applied in each
    fork.
    """

    def __init__(self, libraries: list[str], secrets: list[str]) -> None:
        import pyseccomp

        self._seccomp = pyseccomp
        python = [
            sysconfig.get_path("stdlib"),
            sysconfig.get_path("platstdlib"),
            f"{sys.base_prefix}/lib",
        ]
        roots = sorted(
            {
                Path(each).resolve()
                for each in (*_READABLE_SYSTEM_PATHS.split(), *python, *libraries)
            }
        )
        roots = [root for root in roots if root.exists()]
        hidden = [Path(secret).resolve() for secret in secrets] + _installed_copies(roots)
        self._canary = Path(__file__)  # a file that must be unreadable once the rules apply
        self._secrets = secrets
        self._libraries = [*python, *libraries]
        self._rules = [(str(root), _READ_DIR) for root in roots if root.is_dir()]
        for root in roots:
            if root not in hidden:
                readable = _without_secrets(root, hidden, roots)
                self._rules += [(str(path), _READ_FILE) for path in readable if path.exists()]
        self._rules.append((os.devnull, _READ_FILE | _WRITE_FILE))
        self._filter = self._allowed_syscalls()

    def apply(self, scratch: str, may_switch_user: bool) -> None:
        """Confine this process for good, or raise OSError if the kernel cannot."""
        _checked(_libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        try:
            self._restrict_files([*self._rules, (scratch, _SCRATCH), ("/proc/self", _READ)])
        except OSError:
            if not may_switch_user:
                raise
            self._switch_to_random_user(scratch)
            with suppress(OSError):  # file permissions already protect the secrets
                self._restrict_syscalls()
            return
        _drop_capabilities()
        self._restrict_syscalls()
        # Some kernels accept rules that they do not enforce, so try two forbidden things.
        for escape in (self._canary.read_bytes, socket.socket):
            try:
                escape()
            except PermissionError:
                continue
            raise OSError("the kernel accepted the rules but does not enforce them")

    def _switch_to_random_user(self, scratch: str) -> None:
        """Become an unprivileged user. It differs each time, so one process cannot reach the next."""
        user = 60_000 + int.from_bytes(os.urandom(2)) % 5000
        Path(scratch).parent.chmod(0o711)
        for path in [Path(scratch), *Path(scratch).rglob("*")]:
            os.chown(path, user, user)
        resource.setrlimit(resource.RLIMIT_NPROC, (MAX_THREADS, MAX_THREADS))
        libraries = [path for path in self._libraries if os.path.isdir(path)]
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        bind_to_parent()  # the kernel forgets this when the user changes
        if exposed := [path for path in self._secrets if os.access(path, os.X_OK)]:
            raise OSError(f"other users can enter {exposed[0]}")
        if closed := [path for path in [*libraries, scratch] if not os.access(path, os.R_OK)]:
            raise OSError(f"other users cannot read {closed[0]}")

    def _restrict_syscalls(self) -> None:
        to_self = self._seccomp.Arg(0, self._seccomp.EQ, os.getpid())
        for name in ("kill", "tgkill"):
            self._filter.add_rule(self._seccomp.ALLOW, name, to_self)
        self._filter.load()

    def _restrict_files(self, rules: list[tuple[str, int]]) -> None:
        handled = struct.pack("Q", _ALL_OF_ABI_1)
        ruleset = _checked(
            _libc.syscall(_CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0)
        )
        for path, rights in rules:
            handle = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights, handle)
            _checked(_libc.syscall(_ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0))
            os.close(handle)
        _checked(_libc.syscall(_RESTRICT_SELF, ruleset, 0))
        os.close(ruleset)

    def _allowed_syscalls(self) -> Any:
        seccomp = self._seccomp
        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

        def allow(name: str, *conditions: object) -> None:
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(seccomp.ALLOW, name, *conditions)

        def masked(index: int, mask: int, value: int) -> object:
            return seccomp.Arg(index, seccomp.MASKED_EQ, mask, value)

        for name in _HARMLESS_SYSCALLS.split():
            allow(name)
        for name, flags in (("open", 1), ("openat", 2)):
            # Landlock's first version lets O_RDONLY | O_TRUNC empty any readable file.
            allow(name, masked(flags, os.O_TRUNC, 0))
            allow(name, masked(flags, os.O_ACCMODE, os.O_WRONLY))
            allow(name, masked(flags, os.O_ACCMODE, os.O_RDWR))
        for command in ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"):
            allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, command)))
        for command in ("FIOCLEX", "FIONCLEX", "FIONBIO"):
            allow("ioctl", seccomp.Arg(1, seccomp.EQ, getattr(termios, command)))
        allow("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD))  # threads, but not processes
        allow("socketpair", masked(1, _SOCKET_TYPE_MASK, socket.SOCK_STREAM))  # for asyncio
        # The process may read its own limits, but not set them.
        allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
        # seccomp cannot see clone3's flags. Told that it is missing, libc uses clone.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
        return rules


def bind_to_parent() -> None:
    """Have the kernel kill this process when its parent ends."""
    _checked(_libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))


def limit_resources(extra_memory: int) -> None:
    for limit, value in [
        (resource.RLIMIT_AS, psutil.Process().memory_info().vms + extra_memory),
        (resource.RLIMIT_FSIZE, MAX_FILE),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        ceiling = resource.getrlimit(limit)[1]
        if ceiling != resource.RLIM_INFINITY:
            value = min(value, ceiling)
        resource.setrlimit(limit, (value, value))
