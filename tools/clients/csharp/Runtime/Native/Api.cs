using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickbox
{
    /// <summary>The functions of tickbox_c.h and tickbox_client.h. Most return an error, or zero.</summary>
    internal static unsafe class Api
    {
        // Windows ignores case, so the managed assembly must not be called Tickbox.dll.
        private const string Library = "tickbox";

        private static readonly string[] ErrorCodes = { "bad_input", "bad_argument", "out_of_memory", "internal" };

        /// <summary>Throws the error, if there is one.</summary>
        public static void Check(IntPtr error)
        {
            if (error == IntPtr.Zero) return;
            string code = ErrorCodes[Math.Min(tickbox_error_code(error), ErrorCodes.Length) - 1];
            string message = Marshal.PtrToStringUTF8(tickbox_error_message(error));
            tickbox_error_free(error);
            throw new TickboxException(code, message);
        }

        /// <summary>A path or a name, as C takes it.</summary>
        public static byte[] ZeroEnded(string text)
        {
            if (text.Contains('\0')) throw new ArgumentException("a path has a zero character");
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        [DllImport(Library)]
        public static extern int tickbox_error_code(IntPtr error);

        [DllImport(Library)]
        public static extern IntPtr tickbox_error_message(IntPtr error);

        [DllImport(Library)]
        public static extern void tickbox_error_free(IntPtr error);

        [DllImport(Library)]
        public static extern void tickbox_game_free(IntPtr game);

        [DllImport(Library)]
        public static extern void tickbox_simulation_free(IntPtr simulation);

        [DllImport(Library)]
        public static extern void tickbox_mark_free(IntPtr mark);

        [DllImport(Library)]
        public static extern void tickbox_client_free(IntPtr client);

        [DllImport(Library)]
        public static extern IntPtr tickbox_game_from_file(byte[] path, out IntPtr game);

        [DllImport(Library)]
        public static extern IntPtr tickbox_game_from_memory(
            IntPtr[] names, IntPtr[] contents, int[] sizes, int count, out IntPtr game);

        [DllImport(Library)]
        public static extern IntPtr tickbox_simulation_new(GameHandle game, ulong* seed, out IntPtr simulation);

        [DllImport(Library)]
        public static extern IntPtr tickbox_step(SimulationHandle simulation, byte[] commands, int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_run(SimulationHandle simulation, int ticks);

        [DllImport(Library)]
        public static extern IntPtr tickbox_tick(SimulationHandle simulation, out long tick);

        [DllImport(Library)]
        public static extern IntPtr tickbox_hash(SimulationHandle simulation, out ulong hash);

        [DllImport(Library)]
        public static extern IntPtr tickbox_ended(SimulationHandle simulation, out int ended);

        [DllImport(Library)]
        public static extern IntPtr tickbox_events(SimulationHandle simulation, out IntPtr lines, out int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_snapshot(SimulationHandle simulation, out IntPtr line, out int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_poses(
            SimulationHandle simulation, out IntPtr ids, out IntPtr poses, out int count);

        [DllImport(Library)]
        public static extern IntPtr tickbox_save(SimulationHandle simulation, out IntPtr saved, out int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_restore(SimulationHandle simulation, byte[] saved, int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_mark_new(out IntPtr mark);

        [DllImport(Library)]
        public static extern IntPtr tickbox_set_mark(SimulationHandle simulation, MarkHandle mark);

        [DllImport(Library)]
        public static extern IntPtr tickbox_rewind(SimulationHandle simulation, MarkHandle mark);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_new(byte* options, int size, out IntPtr client);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_opened(ClientHandle client);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_received(ClientHandle client, byte* bytes, int size, double now);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_closed(ClientHandle client);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_update(
            ClientHandle client, double now, double busy, out Order order);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_request(
            ClientHandle client, byte* json, int size, double now, out long seq);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_outgoing(ClientHandle client, out IntPtr lines, out int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_notices(ClientHandle client, out IntPtr lines, out int size);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_view(
            ClientHandle client, ViewKind which, double now,
            out ViewRecord view, out IntPtr bodies, out IntPtr scenery);

        [DllImport(Library)]
        public static extern IntPtr tickbox_client_text(
            ClientHandle client, ViewKind which, TextPart part, int index, out IntPtr json, out int size);
    }
}
