/* Runs a plugin on a thread, unloads it, and only then lets the thread exit. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static pthread_barrier_t step;

static void *run(void *plugin)
{
	void (*work)(void);

	*(void **)&work = dlsym(plugin, "work");
	work();
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	return NULL;
}

int main(int count, char **arguments)
{
	void *plugin = dlopen(arguments[count - 1], RTLD_NOW);
	pthread_t thread;

	pthread_barrier_init(&step, NULL, 2);
	if (!plugin || pthread_create(&thread, NULL, run, plugin) != 0)
		return 1;
	pthread_barrier_wait(&step);
	dlclose(plugin);
	puts(dlopen(arguments[count - 1], RTLD_NOW | RTLD_NOLOAD) ? "still loaded" : "unloaded");
	usleep(20000); /* a helper thread that was left running would wake, and crash */
	pthread_barrier_wait(&step);
	return pthread_join(thread, NULL);
}
