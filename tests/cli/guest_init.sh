#!/bin/sh
# The first process of the guest in guest.py: runs each line that comes over the second serial port.
/bin/busybox --install -s /bin
export PATH=/opt:/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mount -t tmpfs tmpfs /tmp
echo '+cpu +cpuset' >/sys/fs/cgroup/cgroup.subtree_control
echo 2 >/proc/sys/kernel/perf_event_paranoid # the kernel's own default, which Debian raises
cd /tmp || exit

exec </dev/ttyS1 >/dev/ttyS1 2>&1
stty raw -echo
echo '=== 0'
while read -r line; do
	[ -n "$line" ] || continue
	(eval "$line")
	echo "=== $?"
done
