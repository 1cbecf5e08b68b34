using System;

namespace Tickbox
{
    /// <summary>
    /// Bytes from the server, with the time at which each piece came. A long frame therefore does not
    /// pass for a slow network.
    /// </summary>
    internal sealed class Inbox
    {
        public const int MaxPieceBytes = 16 << 10;
        private const int MaxBytes = 512 << 10;
        private const int MaxPieces = 256;

        private readonly byte[] bytes = new byte[MaxBytes];
        private readonly int[] ends = new int[MaxPieces + 1]; // after a 0
        private readonly double[] arrivalsMs = new double[MaxPieces];
        private int pieces;

        public bool IsFull => ends[pieces] > MaxBytes - MaxPieceBytes;

        public void Add(byte[] piece, int size, double arrivedMs)
        {
            int start = ends[pieces];
            Buffer.BlockCopy(piece, 0, bytes, start, size);
            pieces = Math.Min(pieces + 1, MaxPieces); // the last one takes all that follow
            ends[pieces] = start + size;
            arrivalsMs[pieces - 1] = arrivedMs;
        }

        public void MoveTo(Core core)
        {
            int count = pieces;
            pieces = 0;
            for (int i = 0; i < count; i++) core.Received(bytes, ends[i], ends[i + 1] - ends[i], arrivalsMs[i]);
        }
    }
}
