# SPDX-License-Identifier: MIT
# shellcheck shell=sh
# Events to start from, and beside them the machine that they are for.
n=0
for events in 'ops.any:u,cycles:kpp,r1c2,L1-dcache-load-misses' \
	'cpu/event=0xc0,umask=1,inv,cmask=2/u' 'imc_*/unc_m_reads/' \
	'{cs,work.done,duration_time}:WD' 'cpu/heat,ldlat=3,period=5/' \
	"far.reads/name='a,b',cpu=0-3,percore,config2=7/" \
	'cpu_atom/legacy-cache-config=0x10002/,default_core/work.heavy,any/'; do
	n=$((n + 1))
	printf %s "$events" >"seed$n"
done

"$PMUTAB_GEN" -o ../toy.img "$PMUTAB_SRC/selftests/encode/tree"
for pmu in cpu uncore_imc_0 uncore_imc_1; do
	dir=../sys/bus/event_source/devices/$pmu
	n=$((n + 1))
	mkdir -p "$dir/format" "$dir/events"
	echo "$n" >"$dir/type"
	echo 0 >"$dir/cpumask"
	echo 'event=3,ldlat=?' >"$dir/events/heat"
	echo 'umask=4' >"$dir/events/slots"
	for format in event=config:0-7,32-35 umask=config:8-15 inv=config:23 \
		cmask=config:24-31 ldlat=config1:0-15 offcore_rsp=config1:0-63; do
		echo "${format#*=}" >"$dir/format/${format%=*}"
	done
done
