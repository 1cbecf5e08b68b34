using System.Diagnostics;

namespace Tickbox
{
    internal static class Clock
    {
        public static double NowMs => Stopwatch.GetTimestamp() * (1000.0 / Stopwatch.Frequency);
    }
}
