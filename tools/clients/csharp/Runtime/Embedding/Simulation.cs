using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickbox
{
    /// <summary>
    /// One match, run in this process by the server's own code. It gives the server's hashes. Use it from
    /// one thread at a time.
    /// </summary>
    public sealed unsafe class Simulation : IDisposable
    {
        private readonly SimulationHandle handle;

        private Simulation(IntPtr loaded, ulong? seed)
        {
            using (var game = new GameHandle(loaded))
            {
                IntPtr simulation;
                ulong given = seed ?? 0;
                Api.Check(Api.tickbox_simulation_new(game, seed.HasValue ? &given : null, out simulation));
                handle = new SimulationHandle(simulation);
            }
        }

        public long Tick
        {
            get
            {
                long tick;
                Api.Check(Api.tickbox_tick(Handle, out tick));
                return tick;
            }
        }

        /// <summary>The hash of all state that can affect later ticks.</summary>
        public ulong Hash
        {
            get
            {
                ulong hash;
                Api.Check(Api.tickbox_hash(Handle, out hash));
                return hash;
            }
        }

        public bool Ended
        {
            get
            {
                int ended;
                Api.Check(Api.tickbox_ended(Handle, out ended));
                return ended != 0;
            }
        }

        private SimulationHandle Handle =>
            handle.IsClosed ? throw new ObjectDisposedException(nameof(Simulation)) : handle;

        /// <summary>Tick 0 of the game in that file. With no seed, it has the game's own.</summary>
        public static Simulation Load(string path, ulong? seed = null)
        {
            IntPtr game;
            byte[] name = Api.ZeroEnded(path ?? throw new ArgumentNullException(nameof(path)));
            Api.Check(Api.tickbox_game_from_file(name, out game));
            return new Simulation(game, seed);
        }

        /// <summary>
        /// The same with no file system. <paramref name="files"/> has the game file, its scripts and its
        /// maps by their paths, and <paramref name="main"/> is the game file's.
        /// </summary>
        public static Simulation Load(string main, IReadOnlyDictionary<string, byte[]> files, ulong? seed = null)
        {
            if (!files.ContainsKey(main)) throw new ArgumentException($"\"{main}\" is not among the files");
            string[] paths = files.Keys.OrderBy(path => path != main).ToArray();
            var pins = new List<GCHandle>();
            try
            {
                IntPtr game;
                IntPtr[] names = paths.Select(path => Pin(Api.ZeroEnded(path), pins)).ToArray();
                IntPtr[] contents = paths.Select(path => Pin(files[path], pins)).ToArray();
                int[] sizes = paths.Select(path => files[path].Length).ToArray();
                Api.Check(Api.tickbox_game_from_memory(names, contents, sizes, paths.Length, out game));
                return new Simulation(game, seed);
            }
            finally
            {
                foreach (GCHandle pin in pins) pin.Free();
            }
        }

        /// <summary>
        /// Advances one tick. Returns its events, with an <c>error</c> for each command that could not
        /// apply. Once the match has ended, it does nothing.
        /// </summary>
        public IReadOnlyList<GameEvent> Step(params Command[] commands)
        {
            byte[] lines = commands.Length == 0 ? null : Encoding.UTF8.GetBytes(string.Join<Command>("\n", commands));
            Api.Check(Api.tickbox_step(Handle, lines, lines?.Length ?? 0));
            return Events();
        }

        /// <summary>Advances that many ticks with no commands, or until the match ends.</summary>
        public void Run(int ticks)
        {
            if (ticks < 0) throw new ArgumentOutOfRangeException(nameof(ticks));
            Api.Check(Api.tickbox_run(Handle, ticks));
        }

        /// <summary>The last tick's events, to keep. There are none after going back.</summary>
        public IReadOnlyList<GameEvent> Events()
        {
            IntPtr lines;
            int size;
            Api.Check(Api.tickbox_events(Handle, out lines, out size));
            if (size == 0) return Array.Empty<GameEvent>();
            byte[] bytes = Copy(lines, size);
            var events = new List<GameEvent>();
            for (int start = 0, end; (end = Array.IndexOf(bytes, (byte)'\n', start)) >= 0; start = end + 1)
            {
                events.Add(new GameEvent(JsonText.Parse(new ReadOnlySpan<byte>(bytes, start, end - start))));
            }
            return events;
        }

        /// <summary>The present state, with private vars, to keep.</summary>
        public JsonValue Snapshot()
        {
            IntPtr line;
            int size;
            Api.Check(Api.tickbox_snapshot(Handle, out line, out size));
            return JsonText.Parse(Copy(line, size));
        }

        /// <summary>A snapshot's entities in id order, much more quickly. It refills a list that it is given.</summary>
        public List<EntityPose> Poses(List<EntityPose> into = null)
        {
            IntPtr ids, poses;
            int count;
            Api.Check(Api.tickbox_poses(Handle, out ids, out poses, out count));
            into = into ?? new List<EntityPose>(count);
            into.Clear();
            for (int i = 0; i < count; i++)
            {
                float* pose = (float*)poses + 3 * i;
                into.Add(new EntityPose(((uint*)ids)[i], pose[0], pose[1], pose[2]));
            }
            GC.KeepAlive(handle);
            return into;
        }

        /// <summary>Keeps the present state in memory. Given an earlier mark, it reuses and returns that one.</summary>
        public Mark Mark(Mark into = null)
        {
            into = into ?? new Mark();
            Api.Check(Api.tickbox_set_mark(Handle, into.Handle));
            return into;
        }

        /// <summary>Returns to a mark. Marks can be used again, in any order.</summary>
        public void Rewind(Mark mark) => Api.Check(Api.tickbox_rewind(Handle, mark.Handle));

        /// <summary>The whole state, as bytes that are the same on every machine.</summary>
        public byte[] Save()
        {
            IntPtr saved;
            int size;
            Api.Check(Api.tickbox_save(Handle, out saved, out size));
            return Copy(saved, size);
        }

        /// <summary>Restores a state that any simulation of the same game saved.</summary>
        public void Restore(byte[] saved) => Api.Check(Api.tickbox_restore(Handle, saved, saved.Length));

        public void Dispose() => handle.Dispose();

        private static IntPtr Pin(byte[] bytes, List<GCHandle> pins)
        {
            GCHandle pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            pins.Add(pin);
            return pin.AddrOfPinnedObject();
        }

        private byte[] Copy(IntPtr buffer, int size)
        {
            byte[] bytes = new ReadOnlySpan<byte>((void*)buffer, size).ToArray();
            GC.KeepAlive(handle);
            return bytes;
        }
    }
}
