/* The choice between the processor and a device, on machines whose times are made up. */
#include "run/policy.h"
#include "cl/speed.h"

#include <math.h>

#define MP 1e6
#define TODAY ((gint64)2000000000)

enum
{
  THREADS = 4
};

typedef struct
{
  const char *name;
  double cost; /* The guess, for one core. */
  GgpuEstimate truth[GGPU_N_SIDES];
} Filter;

typedef struct
{
  GgpuPolicy policy;
  double delays[GGPU_N_SIDES]; /* Seconds that the next piece there takes longer. */
  int pieces[GGPU_N_SIDES];
  double seconds[GGPU_N_SIDES];
  double longest[GGPU_N_SIDES];
} Machine;

/* The processor takes twice the guess, and the device `ratio` times that. */
static Filter
filter_new (const char *name, double nanoseconds, double ratio)
{
  const double per_pixel = 2 * nanoseconds * 1e-9 / THREADS;

  return (Filter){ name, nanoseconds * 1e-9, { { 2e-5, per_pixel }, { 3e-4, ratio * per_pixel } } };
}

static GgpuWork
filter_work (const Filter *filter, double pixels)
{
  return ggpu_work_new (filter->name, "u8", 8, THREADS, filter->cost, filter->cost * pixels);
}

static double
filter_seconds (const Filter *filter, GgpuSide side, double pixels)
{
  return filter->truth[side].fixed + filter->truth[side].per_pixel * pixels;
}

static void
machine_run_on (Machine *machine, const Filter *filter, double pixels, GgpuChoice choice)
{
  const GgpuWork work = filter_work (filter, pixels);
  const GgpuSide side = choice.side;
  const double seconds = filter_seconds (filter, side, pixels) + machine->delays[side];

  ggpu_policy_record (&machine->policy, &work, choice, seconds, TODAY);
  machine->delays[side] = 0;
  machine->pieces[side]++;
  machine->seconds[side] += seconds;
  machine->longest[side] = MAX (machine->longest[side], seconds);
}

static GgpuChoice
machine_choose (const Machine *machine, const Filter *filter, double pixels, gboolean is_started)
{
  const GgpuWork work = filter_work (filter, pixels);

  return ggpu_policy_choose (&machine->policy, &work, is_started);
}

static void
machine_request (Machine *machine, const Filter *filter, double pixels)
{
  const GgpuChoice choice = machine_choose (machine, filter, pixels, TRUE);

  if (!choice.is_large)
    machine_run_on (machine, filter, pixels, choice);
  for (int half = 0; choice.is_large && half < 2; half++)
    machine_request (machine, filter, pixels / 2);
}

/* Counts from zero, and returns the share of the pieces that the device made. */
static double
machine_repeat (Machine *machine, const Filter *filter, double pixels, int n_requests)
{
  const int *pieces = machine->pieces;

  for (GgpuSide side = 0; side < GGPU_N_SIDES; side++)
    machine->seconds[side] = machine->longest[side] = machine->pieces[side] = 0;
  for (int i = 0; i < n_requests; i++)
    machine_request (machine, filter, pixels);
  return (double)pieces[GGPU_SIDE_DEVICE] / (pieces[0] + pieces[1]);
}

/* As happens while the device starts. */
static Machine *
machine_new (const Filter *filter, double pixels)
{
  Machine *machine = g_new0 (Machine, 1);

  for (int i = 0; i < 2; i++)
    machine_run_on (machine, filter, pixels, (GgpuChoice){ GGPU_SIDE_PROCESSOR });
  return machine;
}

static void
test_fast_device (void)
{
  const Filter heavy = filter_new ("heavy", 100, 0.02);
  const Filter unseen = filter_new ("unseen", 300, 0.02);
  g_autofree Machine *machine = machine_new (&heavy, 3 * MP);

  /* Its first piece fills the pools. */
  machine->delays[GGPU_SIDE_DEVICE] = 0.3;
  g_assert_cmpfloat (machine_repeat (machine, &heavy, 24 * MP, 1), ==, 1);
  g_assert_cmpfloat (machine_repeat (machine, &heavy, 24 * MP, 10000), ==, 1);
  g_assert_cmpint (machine->pieces[GGPU_SIDE_DEVICE], ==, 10000);
  g_assert_cmpfloat (machine_repeat (machine, &unseen, 24 * MP, 10000), ==, 1);
  g_assert_cmpint (machine->pieces[GGPU_SIDE_DEVICE], ==, 10000);
}

static void
test_slow_device (void)
{
  const Filter filter = filter_new ("filter", 30, 4);
  g_autofree Machine *machine = machine_new (&filter, 6 * MP);
  const double alone = filter_seconds (&filter, GGPU_SIDE_PROCESSOR, 24 * MP);

  machine_repeat (machine, &filter, 24 * MP, 10);
  g_assert_cmpint (machine->pieces[GGPU_SIDE_DEVICE], ==, 2);
  g_assert_cmpfloat (machine->longest[GGPU_SIDE_DEVICE], <, 0.125);
  machine_repeat (machine, &filter, 24 * MP, 2000);
  g_assert_cmpint (machine->pieces[GGPU_SIDE_DEVICE], >, 0);
  g_assert_cmpfloat (machine->seconds[0] + machine->seconds[1], <, 1.03 * 2000 * alone);

  /* No amount of work starts it. */
  for (int i = 0; i < 2000; i++)
    {
      const GgpuChoice choice = machine_choose (machine, &filter, 24 * MP, FALSE);

      g_assert_cmpint (choice.side, ==, GGPU_SIDE_PROCESSOR);
      machine_run_on (machine, &filter, 24 * MP, choice);
    }
}

/* A slider passes through many kinds, and few of them are worth a trial. */
static void
test_many_kinds (void)
{
  g_autofree Machine *machine = g_new0 (Machine, 1);
  double alone = 0;

  for (int i = 0; i < 100; i++)
    {
      const Filter filter = filter_new ("slider", 5 * pow (1.04, i), 4);

      machine_request (machine, &filter, 6 * MP);
      alone += filter_seconds (&filter, GGPU_SIDE_PROCESSOR, 6 * MP);
    }
  g_assert_cmpint (machine->pieces[GGPU_SIDE_DEVICE], <=, 8);
  g_assert_cmpfloat (machine->seconds[0] + machine->seconds[1], <, 1.05 * alone);
}

/* A laptop's GPU gains nothing where moving the pixels is most of the work. */
static void
test_kinds_differ (void)
{
  const Filter light = filter_new ("light", 5, 2);
  const Filter heavy = filter_new ("heavy", 200, 0.2);
  const Filter apt = filter_new ("apt", 5, 0.3);
  g_autofree Machine *machine = machine_new (&light, 24 * MP);

  machine_repeat (machine, &light, 24 * MP, 3);
  g_assert_cmpfloat (machine_repeat (machine, &heavy, 24 * MP, 10), ==, 1);
  g_assert_cmpfloat (machine_repeat (machine, &light, 24 * MP, 10), ==, 0);

  /* This one looks hopeless, and gets its trial after much work. */
  g_assert_cmpfloat (machine_repeat (machine, &apt, 24 * MP, 10), <, 0.7);
  machine_repeat (machine, &apt, 24 * MP, 200);
  g_assert_cmpfloat (machine_repeat (machine, &apt, 24 * MP, 100), ==, 1);
}

static void
test_sizes_differ (gconstpointer small_first)
{
  const Filter filter = filter_new ("filter", 10, 0.1);
  const double sizes[] = { 24 * MP, 40 * 40 };
  g_autofree Machine *machine = g_new0 (Machine, 1);

  for (int i = 0; i < 4; i++)
    machine_repeat (machine, &filter, sizes[(i + (small_first != NULL)) % 2], 5);
  g_assert_cmpfloat (machine_repeat (machine, &filter, sizes[0], 100), ==, 1);
  g_assert_cmpfloat (machine_repeat (machine, &filter, sizes[1], 100), <, 0.03);

  const GgpuEstimate line = ggpu_costs_estimate (machine->policy.costs, GGPU_SIDE_DEVICE, MP);

  g_assert_cmpfloat_with_epsilon (line.fixed / filter.truth[GGPU_SIDE_DEVICE].fixed, 1, 0.01);
  g_assert_cmpfloat_with_epsilon (line.per_pixel / filter.truth[GGPU_SIDE_DEVICE].per_pixel, 1,
                                  0.01);
}

/* Whichever piece of the faster side stalls, that side goes on getting the work. */
static void
test_one_stall (void)
{
  for (GgpuSide faster = 0; faster < GGPU_N_SIDES; faster++)
    for (int before = 0; before < 6; before++)
      {
        const Filter filter = filter_new ("filter", 10, faster == GGPU_SIDE_DEVICE ? 0.4 : 2.5);
        g_autofree Machine *machine = g_new0 (Machine, 1);

        machine_repeat (machine, &filter, 2 * MP, before);
        machine->delays[faster] = 5;
        machine_repeat (machine, &filter, 2 * MP, 5);
        machine_repeat (machine, &filter, 2 * MP, 20);
        g_assert_cmpint (machine->pieces[faster], >=, 18);
      }
}

/* Another program takes the device for a while. */
static void
test_change (void)
{
  const Filter idle = filter_new ("filter", 30, 0.2);
  const Filter busy = filter_new ("filter", 30, 3);
  g_autofree Machine *machine = machine_new (&idle, 4 * MP);

  machine_repeat (machine, &idle, 4 * MP, 10);
  machine_repeat (machine, &busy, 4 * MP, 12);
  g_assert_cmpfloat (machine_repeat (machine, &busy, 4 * MP, 200), <, 0.03);
  machine_repeat (machine, &idle, 4 * MP, 200);
  g_assert_cmpfloat (machine_repeat (machine, &idle, 4 * MP, 200), ==, 1);
}

/* The processor was timed beside the driver's compiler. */
static void
test_close_race (void)
{
  const Filter filter = filter_new ("filter", 30, 1.4);
  Filter hindered = filter;

  hindered.truth[GGPU_SIDE_PROCESSOR].per_pixel *= 2;

  g_autofree Machine *machine = machine_new (&hindered, 4 * MP);

  g_assert_cmpfloat (machine_repeat (machine, &filter, 4 * MP, 10), ==, 1);
  machine_repeat (machine, &filter, 4 * MP, 60);
  g_assert_cmpfloat (machine_repeat (machine, &filter, 4 * MP, 200), <, 0.03);
}

static void
test_merge (void)
{
  const Filter filters[] = { filter_new ("one", 30, 4), filter_new ("other", 300, 4) };
  g_autofree Machine *both = g_new0 (Machine, 1);
  g_autofree Machine *later = g_new0 (Machine, 1);

  for (int i = 0; i < 2; i++)
    {
      g_autofree Machine *machine = machine_new (&filters[i], MP);

      machine_repeat (machine, &filters[i], MP, 3);
      ggpu_policy_merge (&both->policy, &machine->policy, TODAY + GGPU_MOST_AGE);
    }
  g_assert_cmpint (both->policy.n_kinds, ==, 2);
  for (int i = 0; i < 2; i++)
    g_assert_cmpint (machine_choose (both, &filters[i], MP, FALSE).side, ==, GGPU_SIDE_PROCESSOR);

  ggpu_policy_merge (&later->policy, &both->policy, TODAY + GGPU_MOST_AGE + 1);
  g_assert_cmpint (later->policy.n_kinds, ==, 0);
  g_assert_cmpint (machine_choose (later, filters, MP, FALSE).side, ==, GGPU_SIDE_DEVICE);
}

static void
test_full (void)
{
  g_autofree GgpuPolicy *policy = g_new0 (GgpuPolicy, 1);
  g_autofree GgpuPolicy *old = g_new0 (GgpuPolicy, 1);

  for (int i = 0; i < 3 * GGPU_MOST_KINDS; i++)
    {
      const GgpuWork work = ggpu_work_new ("filter", "u8", i + 1, THREADS, 1e-8, 0.01);

      ggpu_policy_record (i < GGPU_MOST_KINDS ? old : policy, &work,
                          (GgpuChoice){ GGPU_SIDE_PROCESSOR }, 0.01, TODAY + i);
    }
  ggpu_policy_merge (policy, old, TODAY);
  g_assert_cmpint (policy->n_kinds, ==, GGPU_MOST_KINDS);
  for (int i = 0; i < GGPU_MOST_KINDS; i++)
    g_assert_cmpint (policy->costs[i].kind.pixel_size, >, 2 * GGPU_MOST_KINDS);
}

/* Slices are in proportion to this speed. A device's own is in millions. */
static void
test_speed_of_kernels (void)
{
  GgpuDevice card = { .compute_units = 132, .clock_mhz = 1980 };
  GgpuDevice integrated = { .compute_units = 24, .clock_mhz = 1100 };
  const double card_guess = ggpu_speed_of_kernels (&card);
  const double integrated_guess = ggpu_speed_of_kernels (&integrated);

  card.speed = 132 * 1980 * 128;
  g_assert_cmpfloat (ggpu_speed_of_kernels (&card), >, card_guess);
  card.speed = 132 * 345 * 128; /* At its idle clock. */
  g_assert_cmpfloat (ggpu_speed_of_kernels (&card), >=, card_guess);
  integrated.speed = 24 * 1100 * 8;
  g_assert_cmpfloat (ggpu_speed_of_kernels (&integrated), <=, integrated_guess / 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/policy/fast-device", test_fast_device);
  g_test_add_func ("/policy/slow-device", test_slow_device);
  g_test_add_func ("/policy/many-kinds", test_many_kinds);
  g_test_add_func ("/policy/kinds-differ", test_kinds_differ);
  g_test_add_data_func ("/policy/large-then-small", NULL, test_sizes_differ);
  g_test_add_data_func ("/policy/small-then-large", "small", test_sizes_differ);
  g_test_add_func ("/policy/one-stall", test_one_stall);
  g_test_add_func ("/policy/change", test_change);
  g_test_add_func ("/policy/close-race", test_close_race);
  g_test_add_func ("/policy/merge", test_merge);
  g_test_add_func ("/policy/full", test_full);
  g_test_add_func ("/speed/of-kernels", test_speed_of_kernels);
  return g_test_run ();
}
